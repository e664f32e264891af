game: smallest-number
tournaments: [{name: short, rounds: 20, repetitions: 4}]
