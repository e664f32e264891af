import numpy as np
class P:
    def play(self):  # Keeps no game_state.
        return np.random.randint(1, 5)
