<?xml version="1.0" encoding="UTF-8"?>
{{ mark("bank") }}
<quiz>
{% for category, questions in categories %}
  <question type="category">
    <category><text>{{ category }}</text></category>
  </question>
  {% for question in questions %}
  <question type="{{ question.kind }}">
    <name><text>{{ question.name }}</text></name>
    <questiontext format="html"><text>{{ question.text }}</text></questiontext>
    <generalfeedback format="html"><text>{{ question.feedback }}</text></generalfeedback>
    <defaultgrade>1</defaultgrade>
    <penalty>0.3333333</penalty>
    {% if question.kind == "multichoice" %}
    <single>true</single>
    <shuffleanswers>true</shuffleanswers>
    <answernumbering>none</answernumbering>
    {% endif %}
    {% for response in question.responses %}
    <answer fraction="{{ 100 if response.is_right else 0 }}" format="{{ "html" if response.tolerance is none else "plain_text" }}">
      <text>{{ response.text }}</text>
      {% if response.tolerance is not none %}
      <tolerance>{{ response.tolerance }}</tolerance>
      {% endif %}
      <feedback format="html"><text>{{ response.feedback }}</text></feedback>
    </answer>
    {% endfor %}
    <tags><tag><text>level-{{ question.level }}</text></tag></tags>
  </question>
  {% endfor %}
{% endfor %}
</quiz>
