# Python imports this as it starts in a slot. An editable install points at the user's checkout, and would have every
# candidate tested on that code. Whichever Python it is, and whoever starts it, this points the install at the slot.
import os
import sys


def redirect(checkout, slot):
    kept = [sys.prefix, sys.base_prefix] + os.environ["PYTHONPATH"].split(os.pathsep)

    def is_in(path, folder):
        return (path + os.sep).startswith(folder + os.sep)

    def moved(path):
        real = os.path.realpath(path)
        is_installed = "site-packages" in real or any(is_in(real, os.path.realpath(each)) for each in kept if each)
        return slot + real[len(checkout) :] if os.path.isabs(path) and is_in(real, checkout) and not is_installed else path

    sys.path[:] = [moved(path) for path in sys.path]
    # The import hooks of setuptools, and of the "editables" package that Hatch and PDM use.
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            tables = [getattr(module, "MAPPING", {}), getattr(module, "NAMESPACES", {})]
        else:
            tables = [module.RedirectingFinder._redirections] if name == "editables.redirector" else []
        for table in tables:
            for key, place in table.items():
                table[key] = moved(place) if isinstance(place, str) else [moved(each) for each in place]


if "WERK_CHECKOUT" in os.environ:
    redirect(os.environ["WERK_CHECKOUT"], os.environ["WERK_SLOT_ROOT"])

# The user's own sitecustomize, which this one hides.
sys.path.remove(os.path.dirname(__file__))
this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = this
