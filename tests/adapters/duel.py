"""A program for `wb.from_command`. A seed scores its last digit times `power`. The bot's name picks a misdeed."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

job = json.loads(Path(os.environ["WORKBENCH_JOB"]).read_text(encoding="utf-8"))
bot, numbers = job["bot"], job["spec"]
with Path("starts.log").open("a", encoding="utf-8") as log:
    print(json.dumps(job | {"argv": sys.argv[1:]}), file=log)
with Path(job["out"]).open("w", encoding="utf-8-sig", newline="\r\n", buffering=1) as out:
    for seed in reversed(job["seeds"]) if bot == "backwards" else job["seeds"]:
        score = seed % 10 * numbers.get("power", 1)
        row = {"seed": seed, "score": score, "won": score >= 10, "prize": seed / 2 if seed % 2 == 0 else None}
        row |= {"side": "odd" if seed % 2 else "even"} if bot == "talker" else {}
        if seed == 7 and bot not in ("default", "backwards", "talker"):
            print("\x1b[31mabout to misbehave\x1b[0m", file=sys.stderr, flush=True)
            if bot == "crash":
                out.write('{"seed": 7, "sc')
                sys.exit(3)
            if bot == "hang":
                child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
                Path("pids.tmp").write_text(f"{os.getpid()} {child.pid}", encoding="utf-8")
                Path("pids.tmp").rename("pids")
                time.sleep(600)
            if bot == "skip":
                continue
            if bot == "garbage":
                print("seed 7: won", file=out)
            row = {
                key: value for key, value in (row | json.loads(bot if bot[0] == "{" else "{}")).items() if value != "-"
            }
        print(json.dumps(row), file=out)
