<?xml version="1.0" encoding="utf-8" standalone="no"?>
<contest>
    <names>
        <name language="{{ language }}" main="true" value="{{ title }}"/>
    </names>
    <statements>
    {%- if let Some(path) = booklet %}
        <statement language="{{ language }}" path="{{ path }}" type="application/pdf"/>
    {%- endif %}
    </statements>
    <problems>
    {%- for (label, name) in problems %}
        <problem index="{{ label }}" path="problems/{{ name }}" url="problems/{{ name }}"/>
    {%- endfor %}
    </problems>
</contest>
