import json
import os
import subprocess
import sys

import numpy as np

from workbench import kit


def assert_near(values, exact):
    """Within 3.5 standard errors."""
    values = np.asarray(values, float)
    assert abs(values.mean() - exact) < 3.5 * values.std() / len(values) ** 0.5, (values.mean(), exact)


def words_on(picture):
    return " ".join(shape.text for shape in picture.shapes if isinstance(shape, kit.Text))


def in_new_process(expression, folder):
    code = f"import json, workbench as wb; print(json.dumps({expression}))"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
