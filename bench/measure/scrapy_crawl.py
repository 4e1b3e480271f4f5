"""usage: python -m measure.scrapy_crawl SEED   Fetches the made-up web, and finds its links."""

import sys
from collections.abc import Iterator

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

from measure.site import HOSTS, PORT

LINKS = LinkExtractor(allow_domains=[f"{host}:{PORT}" for host in HOSTS])


def follow(response: object) -> Iterator[Request]:
    print("page")
    return (Request(link.url, follow) for link in LINKS.extract_links(response))


process = CrawlerProcess(
    {
        "CONCURRENT_REQUESTS": 32,
        "DOWNLOAD_DELAY": 0,
        "LOG_LEVEL": "ERROR",
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
    }
)
process.crawl(Spider, name="bench", start_urls=sys.argv[1:], parse=follow)
process.start()
