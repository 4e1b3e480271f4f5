import os
import runpy
import shutil
import sys

import pytest
from conftest import EXAMPLES, PAGES, records_of
from pyspark.sql import SparkSession

from webkind.spark import annotate, classify, read_warcs

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Java is not installed")


@pytest.fixture(scope="module")
def spark():
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    builder = SparkSession.builder.master("local-cluster[2,1,1024]")
    with builder.config("spark.ui.enabled", "false").getOrCreate() as session:
        yield session


def of_rows(rows, model):
    prefix = model.replace("-", "_")
    return [
        (row.status, *(row[f"{prefix}_{name}"] for name in ("label", "score", "sure")))
        for row in rows
    ]


def of_records(records, model):
    return [
        (
            record["status"],
            *(
                record.get("predictions", {}).get(model, {}).get(name)
                for name in ("label", "score", "sure")
            ),
        )
        for record in records
    ]


def test_bad_bytes_own_columns_and_file_uris_fail_no_task(spark, warc):
    frame = spark.sql("SELECT 'mine' AS status, CAST(X'666F6F7462616C6C20FF' AS STRING) AS text")
    row = classify(frame, "text", "text").drop("text").first()
    assert (row.status, row.webkind_status, row.text_topics_label) == ("mine", "ok", "Sports")
    assert read_warcs(spark, [warc.as_uri()]).count() == 30 * len(PAGES)


def test_annotate_has_a_task_for_each_shard_and_spark_reads_its_struct(spark, tmp_path):
    rows = "SELECT 'The striker scored in the cup final.' AS text, now() AS seen FROM range(4)"
    spark.sql(rows).repartition(2).write.parquet(str(tmp_path / "in"))
    annotate(spark, [tmp_path / "in"], tmp_path / "out")
    labelled = spark.read.parquet(str(tmp_path / "out"))
    labels = labelled.select("seen", "webkind.predictions.`web-topics`.label").collect()
    assert [row.label for row in labels] == ["Sports & Fitness"] * 4


def test_the_example_job_labels_parquet_as_the_command_would(spark, tmp_path, monkeypatch):
    urls = [f"{word}{number}.example" for word in ("soccer", "recipes") for number in range(50)] + [
        "http://"
    ]
    spark.createDataFrame(enumerate(urls), "id long, url string").write.parquet(
        str(tmp_path / "in")
    )
    monkeypatch.setattr(sys, "argv", ["job", str(tmp_path / "in"), str(tmp_path / "out")])
    runpy.run_path(str(EXAMPLES / "spark_job.py"))
    rows = sorted(spark.read.parquet(str(tmp_path / "out")).collect())
    assert of_rows(rows, "url-topics") == of_records(records_of("url", *urls), "url-topics")


def test_html_and_texts_get_the_commands_rows(spark):
    pages = spark.createDataFrame([(page.read_bytes(),) for page in PAGES], "html binary")
    assert of_rows(classify(pages, "html", "page").collect(), "text-topics") == of_records(
        records_of("page", *PAGES), "text-topics"
    )
    texts = spark.createDataFrame([("shares fell",), (None,)], "text string")
    assert of_rows(
        classify(texts, "text", "text", models="text-news").collect(), "text-news"
    ) == of_records(records_of("text", "--model", "text-news", "shares fell", ""), "text-news")


def test_archives_become_the_commands_rows(spark, warc):
    rows, records = read_warcs(spark, [warc, warc]).collect(), records_of("page", warc, warc)
    assert of_rows(rows, "text-topics") == of_records(records, "text-topics")
    assert [row.offset for row in rows] == [record["source"]["offset"] for record in records]
