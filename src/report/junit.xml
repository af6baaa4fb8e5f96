<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="{{ report.problem }}">
{%- let names = report.test_names.as_slice() %}
{%- for judged in report.submissions %}
  <testsuite name="{{ judged.path }}" tests="{{ names.len() + judged.message.iter().count() }}"
    {%- for (attribute, tag) in [("failures", "failure"), ("errors", "error"), ("skipped", "skipped")] %} {{ attribute }}="{{ self::count(judged, names, tag) }}"{% endfor %}>
    <properties><property name="score" value="{{ judged.score }}"/>
    {%- for group in judged.groups %}<property name="score.{{ group.name }}" value="{{ group.score }}"/>{% endfor -%}
    </properties>
  {%- if let Some(message) = judged.message && let Some(tag) = self::element(*judged.verdict) %}
    <testcase classname="{{ judged.path }}" name="compile" time="0"><{{ tag }} type="{{ judged.verdict }}" message="{{ self::reason(judged) }}">{{ message }}</{{ tag }}></testcase>
  {%- endif %}
  {%- for (name, result) in names.iter().zip(judged.row(names)) %}
    <testcase classname="{{ judged.path }}" name="{{ name }}"
    {%- if let Some(test) = result %} time="{{ test.wall_ms as f64 / 1e3 }}">
      {%- if let Some(tag) = self::element(*test.verdict) %}<{{ tag }} type="{{ test.verdict }}" message="{{ test.message }}">
        {%- for (label, text) in self::failure_facts(test) %}{{ label }}: {{ text }}{{ "\n" }}{% endfor %}</{{ tag }}>
      {%- endif %}
    {%- else %} time="0"><skipped/>{% endif %}</testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>
