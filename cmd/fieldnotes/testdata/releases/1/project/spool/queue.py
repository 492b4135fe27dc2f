def deliver(message):
    retry = 1
    send(message, retry)
