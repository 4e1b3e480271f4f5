"""usage: spark-submit spark_job.py INPUT OUTPUT   Labels the url column of a Parquet table."""

import sys

from pyspark.sql import SparkSession

from webkind.spark import classify

source, target = sys.argv[1:]
spark = SparkSession.builder.appName("webkind").getOrCreate()
classify(spark.read.parquet(source), "url").write.parquet(target)
