"""Make the addresses in the site's pages work in one document."""

from urllib.parse import unquote, urlsplit

from .pages import Page


def join_addresses(pages: list[Page]) -> None:
    """Lead links to places in the document, and pictures to their files."""
    places = {}
    for page in pages:
        places[page.path, ""] = page.anchor
        # Many pages have the same ids, such as "exercises".
        for number, target in enumerate(page.article.select("[id]")):
            places[page.path, target["id"]] = f"{page.anchor}-{number}"
            target["id"] = f"{page.anchor}-{number}"

    for page in pages:
        for link in page.article.select("a[href]"):
            address = urlsplit(link["href"])
            if address.scheme in ("http", "https", "mailto"):
                continue
            file = page.path.parent / (unquote(address.path) or page.path.name)
            if place := places.get((file.resolve(), unquote(address.fragment))):
                link["href"] = f"#{place}"
            else:
                del link["href"]  # A download, or a page that only the site has.
        for picture in page.article.select("img"):
            if not urlsplit(picture["src"]).scheme:
                picture["src"] = (page.path.parent / unquote(picture["src"])).as_uri()
