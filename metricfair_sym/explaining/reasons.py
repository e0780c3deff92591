def reasons(*args):
    return []
