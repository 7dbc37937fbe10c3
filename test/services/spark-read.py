"""Reads each named list of paths with Spark, and prints its types and rows as JSON."""
import json
import sys

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.ui.enabled", "false")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.sql.jsonGenerator.ignoreNullFields", "false")
    .getOrCreate()
)
tables = {}
for name, paths in json.loads(sys.argv[1]).items():
    frame = spark.read.parquet(*paths)
    tables[name] = {
        "types": dict(frame.dtypes),
        "rows": [json.loads(row) for row in frame.orderBy("n").toJSON().collect()],
    }
print(json.dumps(tables))
spark.stop()
