"""The commands, by what they are about. Importing a module adds its commands to `bot`."""
