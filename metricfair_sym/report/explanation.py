def explanation_json(e):
    return {}


def explanation_lines(e):
    return map(repr, e)
