import json
import pickle
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from conftest import ENVIRONMENT, EXAMPLES, PAGES, records_of

import webkind

URLS = ["espn.com/nba", "http://", "bücher.example"]


def test_records_are_those_of_the_command():
    assert webkind.UrlClassifier().classify(URLS) == records_of("url", *URLS)
    text = "Die Mannschaft gewann das Fußballspiel"
    assert webkind.TextClassifier(top=2).classify([text]) == records_of("text", "--top", "2", text)
    pages = [page.read_bytes() for page in PAGES]
    said = [record["predictions"] for record in webkind.PageClassifier().classify(pages)]
    assert said == [record["predictions"] for record in records_of("page", *PAGES)]
    forms = [
        record.get("fields") for page in webkind.FormClassifier().classify(pages) for record in page
    ]
    assert forms == [record.get("fields") for record in records_of("forms", *PAGES)]


def test_the_typed_records_have_the_fields_of_the_schema():
    fields = json.loads(webkind._core.record_schema)["properties"]
    # Only tables and logs give these two.
    assert set(fields) - {"columns", "denied"} == set(webkind.Record.__annotations__)
    of_predictions = fields["predictions"]["additionalProperties"]["properties"]
    assert set(of_predictions) == set(webkind.Prediction.__annotations__)


def test_keywords_come_from_the_table_of_options(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deny.txt").write_text("a.example\n")
    pickled = pickle.dumps(webkind.UrlClassifier("url-kids", deny="deny.txt"))
    monkeypatch.chdir("/")
    assert pickle.loads(pickled).classify(["a.example"])[0]["decision"]["match"]
    with pytest.raises(TypeError, match="did you mean 'explain'"):
        webkind.UrlClassifier(explian=True)
    with pytest.raises(webkind.UsageError, match="images: 'some' is none of auto, always, never"):
        webkind.PageClassifier(images="some")


@pytest.mark.parametrize(
    "column",
    [
        pd.Series,
        partial(pd.Series, dtype="string"),
        pa.array,
        lambda rows: pa.chunked_array([rows]),
    ],
)
def test_columns_may_have_gaps(column):
    records = webkind.UrlClassifier().classify(column(["espn.com", None]))
    assert [record["status"] for record in records] == ["ok", "empty"]


def test_sites_are_read_once_into_a_store(tmp_path):
    (tmp_path / "index.html").write_text("<title>Fresh bread and cakes</title>")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    home = f"http://127.0.0.1:{server.server_port}/"
    labels = ["Bakery", "Plumbing"]
    assert webkind.SiteClassifier(labels=labels).classify([home])[0]["reason"] == "private_address"
    sites = webkind.SiteClassifier(
        labels=labels, store=tmp_path / "sites.db", allow_private=True, delay=0
    )
    records = sites.classify([home + "a", "a.example"], [None, "<p>leaking pipes"])
    server.shutdown()
    server.server_close()
    assert [each["predictions"]["labels"]["label"] for each in records] == labels
    assert pickle.loads(pickle.dumps(sites)).classify([home])[0]["pages"] == [home]
    assert sites.classify([home], fetch=False)[0]["reason"] == "not_fetched"
    with pytest.raises(TypeError, match="no option 'store'"):
        webkind.UrlClassifier(store="a.db")


def test_a_str_is_decoded_already_whatever_it_declares():
    [record] = webkind.PageClassifier(components=True).classify(["<meta charset=koi8-r><p>Café"])
    assert record["components"][0]["text"] == "Café"


def test_a_long_column_is_classified_in_parts_that_keep_their_urls():
    count = 70_000
    urls = [""] * (count - 1) + ["https://a.example/forum/thread/1"]
    records = webkind.TextClassifier("web-formats").classify(["one reply"] * count, urls)
    assert len(records) == count
    assert records[0] == records[-2] != records[-1]


def test_wrong_calls_say_what_is_wrong():
    with pytest.raises(webkind.UsageError, match="no model or file is named 'nope'"):
        webkind.UrlClassifier("nope")
    with pytest.raises(TypeError, match="not one item"):
        webkind.UrlClassifier().classify("espn.com")
    with pytest.raises(ValueError, match="1 items and 0 urls"):
        webkind.PageClassifier().classify(["<p>"], [])


def test_a_classifier_pickles_with_its_models_and_options():
    classifier = webkind.UrlClassifier("url-kids", top=1)
    assert pickle.loads(pickle.dumps(classifier)).classify(URLS) == classifier.classify(URLS)


def test_other_threads_run_during_a_batch():
    classifier, done, turns = webkind.UrlClassifier(threads=1), threading.Event(), 0
    interval = sys.getswitchinterval()
    # Now a thread loses the interpreter only where it lets go of it.
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=lambda: (classifier.classify(URLS * 20000), done.set())).start()
        while not done.wait(0.001):
            turns += 1
    finally:
        sys.setswitchinterval(interval)
    assert turns > 0


def test_a_warc_is_read_as_the_command_reads_it(warc):
    assert list(webkind.PageClassifier().read_warc(warc)) == records_of("page", warc)


def test_nothing_comes_from_a_conda_environment():
    webkind.UrlClassifier().classify(URLS)
    assert f"{ENVIRONMENT.resolve()}/" not in Path("/proc/self/maps").read_text()


def test_the_extra_for_images_decodes_them():
    try:
        classifier = webkind.ImageClassifier()
    except webkind.Error as error:
        pytest.skip(str(error))
    [record] = classifier.classify([(EXAMPLES / "pitch.png").read_bytes()])
    assert record["caption"].startswith("a ")


def test_warcio_accepts_the_archive_of_a_crawl(tmp_path):
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=EXAMPLES)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        seed, archive = f"http://127.0.0.1:{server.server_port}/", tmp_path / "a.warc.gz"
        records_of("crawl", seed, "--store", tmp_path / "s.db", "--warc", archive, "--delay", "0")
        server.shutdown()
    warcio = Path(sys.executable).with_name("warcio")
    subprocess.run([warcio, "check", archive], check=True)
    assert f"{seed}clinic.html".encode() in subprocess.check_output([warcio, "index", archive])


def test_labels_name_the_subjects_of_forms():
    page = "<form>Title <input>Author <input><button>Search</button></form>"
    [[record]] = webkind.FormClassifier(labels=["Books", "Flights"]).classify([page])
    assert {name: each["label"] for name, each in record["predictions"].items()} == {
        "form-type": "search",
        "labels": "Books",
    }


def test_labels_come_from_names_descriptions_or_a_file(tmp_path):
    (tmp_path / "trades.txt").write_text("Bakery\nPlumbing\n")
    described = {"A": "bread and cakes", "B": "pipes and drains"}
    for labels, name, label in (
        (["Bakery", "Plumbing"], "labels", "Bakery"),
        (described, "labels", "A"),
        (tmp_path / "trades.txt", "trades", "Bakery"),
    ):
        classifier = pickle.loads(pickle.dumps(webkind.TextClassifier(labels=labels)))
        assert classifier.classify(["fresh bread"])[0]["predictions"][name]["label"] == label
