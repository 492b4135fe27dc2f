retry = 5
