"""What the templates say: ours, and Furo's, which has no translations."""

from html import escape

from tensorkata_course.language import _


def template_words() -> dict[str, str]:
    return {
        "Search": _("Search"),
        "Language": _("Language"),
        "Next": _("Next page"),
        "Previous": _("Previous page"),
        "Home": _("Front page"),
        "On this page": _("On this page"),
        "Back to top": _("Back to top"),
        "Skip to content": _("Skip to content"),
        "A term, or an error message": _("A term, or an error message"),
        "Nothing was found.": _("Nothing was found."),
        "The search needs JavaScript and a web server.": _("The search needs JavaScript and a web server."),
    }


def with_labels_translated(page: str) -> str:
    """Furo writes its labels for screen readers, and the titles of its icons, straight into its templates.

    Its two sidebars have no label at all, and Sphinx gives the headings of the list of lessons no level.
    """
    labels = {
        "Toggle site navigation sidebar": _("Show or hide the list of lessons"),
        "Toggle table of contents sidebar": _("Show or hide this page's contents"),
        "Toggle Light / Dark / Auto color theme": _("Change the colours: light, dark or automatic"),
    }
    icons = {
        "Contents": _("On this page"),
        "Menu": _("Lessons"),
        "Expand": _("Show more"),
        "Light mode": _("Light colours"),
        "Dark mode": _("Dark colours"),
        "Auto light/dark, in light mode": _("Automatic colours"),
        "Auto light/dark, in dark mode": _("Automatic colours"),
    }
    links = {"Link to this heading": _("Link to this heading")}  # which Sphinx's own catalogues may lack
    for markup, words in (('aria-label="{}"', labels), ("<title>{}</title>", icons), ('title="{}"', links)):
        for english, translated in words.items():
            page = page.replace(markup.format(english), markup.format(escape(translated)))
    for drawer, name in (("sidebar-drawer", _("Lessons")), ("toc-drawer", _("On this page"))):
        page = page.replace(f'<aside class="{drawer}', f'<aside aria-label="{escape(name)}" class="{drawer}')
    return page.replace('role="heading">', 'role="heading" aria-level="2">')
