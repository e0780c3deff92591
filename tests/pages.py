"""What the tests of pages share."""

HOSTILE = "</script><script>document.title='x'</script> \\input *) '<img src=x>"
PHONE = {"width": 360, "height": 740}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
