"""What a notebook shows of a result."""


def html_of(result):
    return " ".join(data.get("text/html", "") for data, _ in result._outputs())
