"""HTML templates, for reports and pages alike: values are escaped, and messages translated."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from wenheng.core.messages import language, tr, tr_as, tr_plural


def load_templates(*packages: str) -> Environment:
    """The `templates` folders of these packages."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"tr": tr, "tr_as": tr_as, "tr_plural": tr_plural, "language": language}
    templates.filters |= {"thousands": "{:,}".format, "percent": "{:.1%}".format}
    return templates
