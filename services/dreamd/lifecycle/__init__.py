"""What a command does to a dream. Pure: time and ids are passed in."""
