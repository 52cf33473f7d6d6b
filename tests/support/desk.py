"""The marking desk without a browser: the requests that its page makes."""

import json

from support.classes import LESSON, QUESTION
from tensorkata_course.teach.desk.service import Service


class Marker:
    """Someone at the desk, who has loaded one question and sees no more of it until they `look` again."""

    def __init__(self, course, name=QUESTION, lesson=LESSON):
        self.service, self.about = Service(course.root), {"lesson": lesson, "name": name}
        self.look()

    def reply(self, request, **values):
        return self.service.reply(request, json.loads(json.dumps(values)))

    def ask(self, request, **values):
        reply = self.reply(request, **values)
        assert "error" not in reply, reply
        return reply["result"]

    def look(self):
        self.question = self.ask("question", **self.about)
        self.state = self.question["state"]
        self.answers = {answer["student"]: answer for answer in self.question["answers"]}
        return self

    def groups(self):
        keys = dict.fromkeys(answer["group"] for answer in self.answers.values())
        return [{name for name, answer in self.answers.items() if answer["group"] == key} for key in keys]

    def change(self, student, field, wanted):
        seen, file = [self.state["students"][student][field]], self.answers[student]["file"]
        about = self.about | {"student": student, "file": file, "worth": self.state["worth"]}
        return about | {"field": field, "seen": seen, "wanted": wanted}

    def save(self, student, field, wanted):
        (outcome,) = self.ask("save", changes=[self.change(student, field, wanted)])
        if outcome["outcome"] == "saved":
            self.state["students"][student][field] = wanted
        return outcome["outcome"]

    def tick(self, student, *numbers):
        return self.save(student, "mark", {"ticks": sorted(self.state["items"][one - 1]["id"] for one in numbers)})

    def set_item(self, number, wanted):
        """One past the last is a new item."""
        old = self.state["items"][number - 1 : number]
        item, seen = (old[0]["id"], {key: old[0][key] for key in ("text", "points")}) if old else (f"new{number}", None)
        reply = self.reply("set_item", **self.about, item=item, seen=seen, wanted=wanted)
        self.state = reply.get("result", self.state)
        return reply.get("error")

    def offers(self):
        """Each button of the held grades, by its card's student and its words."""
        cards = self.ask("lesson", lesson=self.about["lesson"])["held"]
        return {
            (card["student"], offer["effect"]): offer["id"]
            for card in cards
            for doubt in card["doubts"]
            for offer in doubt["offers"]
        }

    def click(self, offer, value=""):
        return self.reply("decide", lesson=self.about["lesson"], offer=offer, value=value)
