"""Tags a corpus that has a sentence on each line, by piping each Spark partition through `tagloom tag`.

    spark-submit spark_tag.py INPUT OUTPUT_FOLDER --model hindi.model
"""

import argparse
import os
import shlex

from pyspark import SparkContext, SparkFiles

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("input", help="a file, folder or pattern that Spark can read")
parser.add_argument("output", help="a new folder for the tagged parts")
parser.add_argument("--model", required=True, help="a model file, which is shipped to the executors")
parser.add_argument("--format", choices=["tokens", "jsonl"], default="tokens")
parser.add_argument("--partitions", type=int, help="the fewest partitions to read the input as")
parser.add_argument("--tagloom", default="tagloom", help="the command, as the executors find it")
arguments = parser.parse_args()

with SparkContext(appName="tagloom") as context:
    context.addFile(arguments.model)
    name = os.path.basename(arguments.model)
    # An executor gets shipped files in its working folder. In local mode there is only the driver's copy.
    is_local = context.master.split("[")[0] == "local"
    model = SparkFiles.get(name) if is_local else f"./{name}"

    # The format is named so that no partition is judged by its own first lines. Spark supplies the parallelism.
    options = ["tag", "--model", model, "--format", arguments.format, "--threads", "1"]
    command = f"{arguments.tagloom} {shlex.join(options)}"

    # `pipe` starts the command with no environment, and by default takes a failed command for a short partition.
    lines = context.textFile(arguments.input, arguments.partitions)
    tagged = lines.pipe(command, env={"PATH": os.environ["PATH"]}, checkCode=True)
    tagged.saveAsTextFile(arguments.output)
