"""Prints what Great Expectations says of one CSV text under each expectation of a suite."""

import io
import json
import sys

import great_expectations as gx
import pandas as pd

job = json.loads(sys.argv[1])
frame = pd.read_csv(io.StringIO(job["csv"]), parse_dates=["ts"])
source = gx.get_context(mode="ephemeral").data_sources.add_pandas("source")
definition = source.add_dataframe_asset("asset").add_batch_definition_whole_dataframe("all")
batch = definition.get_batch({"dataframe": frame})

verdicts = []
for entry in job["suite"]["expectations"]:
    suite = gx.ExpectationSuite(name="one", expectations=[entry])
    (outcome,) = batch.validate(suite, result_format="COMPLETE").results
    if not outcome.success and not outcome.result and entry["type"] != "expect_column_to_exist":
        sys.exit(f"{entry} gave no result: {outcome.exception_info}")
    rows = outcome.result.get("unexpected_index_list")
    ids = frame["id"] if rows is None else frame["id"][rows]
    verdicts.append([] if outcome.success else ids.tolist())
print(json.dumps(verdicts))
