"""The lessons' kernel. A learner's helper.py can be imported, but their numpy.py hides nothing."""

import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    from ipykernel.kernelapp import launch_new_instance

    # After `pip install -e`, the kit and its course's library lie later on the path than "" will.
    for package in Path(__file__).parents[2].glob("lessons_*/__init__.py"):
        import_module(package.parent.name)
    # Unless "" is on the path already, IPython puts it before the installed packages.
    packages = [i for i, folder in enumerate(sys.path) if folder.endswith("-packages")]
    sys.path.insert(max(packages, default=len(sys.path)) + 1, "")
    launch_new_instance()
