def deliver(message):
    log(message)
    connect()
    retry = 2
    send(message, retry)
