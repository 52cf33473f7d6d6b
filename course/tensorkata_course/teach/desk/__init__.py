"""The marking desk: one widget, which asks the kernel for a class's answers and sends marks back."""

from pathlib import Path

__all__ = ["desk"]


def desk(course: str | Path = ".") -> None:
    """Show the marking desk of the class in the folder `course`."""
    from tensorkata_course.practising.widget import display_widget
    from tensorkata_course.teach.desk.service import Service
    from tensorkata_course.teach.desk.widget import DeskWidget

    display_widget(DeskWidget(Service(Path(course))))
