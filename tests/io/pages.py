from html.parser import HTMLParser


class Page(HTMLParser):
    """A report's tags, links, words, headings and the rows of its tables."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text, self.headings, self.rows, self._open = set(), [], "", [], [], None
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        self.rows += [[]] * (tag == "tr")
        self._open = self.rows[-1] if tag in ("td", "th") else self.headings if tag in ("h1", "h2") else None
        if self._open is not None:
            self._open.append("")

    def handle_endtag(self, tag):
        self._open = None

    def handle_data(self, data):
        self.text += data
        if self._open is not None:
            self._open[-1] += data
