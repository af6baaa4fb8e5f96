{%- macro source(file) %}<source path="{{ file.path }}" type="{{ file.language }}"/>{% endmacro -%}
<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="{{ name }}">
    <names>
    {%- for (language, title) in titles %}
        <name language="{{ language }}" value="{{ title }}"/>
    {%- endfor %}
    </names>
    <statements>
    {%- for (language, path, media_type) in statements %}
        <statement{% if !path.ends_with(".pdf") %} charset="UTF-8" mathjax="true"{% endif %} language="{{ language }}" path="{{ path }}" type="{{ media_type }}"/>
    {%- endfor %}
    </statements>
    <judging input-file="{{ files[0] }}" output-file="{{ files[1] }}"{% if runs.is_some() %} run-count="2"{% endif %}>
        <testset name="tests">
            <time-limit>{{ limits.0 }}</time-limit>
            <memory-limit>{{ limits.1 }}</memory-limit>
            <test-count>{{ tests.len() }}</test-count>
            <input-path-pattern>tests/%0{{ width }}d</input-path-pattern>
            <answer-path-pattern>tests/%0{{ width }}d.a</answer-path-pattern>
            <tests>
            {%- for (is_sample, scored) in tests %}
                <test method="manual"{% if *is_sample %} sample="true"{% endif %}{% if let Some((group, points)) = scored %} group="{{ group }}" points="{{ points }}"{% endif %}/>
            {%- endfor %}
            </tests>
            {%- if !groups.is_empty() %}
            <groups>
            {%- for group in groups %}
                <group name="{{ group.name }}" points="{{ group.points }}" {% if group.scoring == Scoring::All -%}
                points-policy="complete-group" feedback-policy="icpc"{% else %}points-policy="each-test" feedback-policy="complete"{% endif %}>
                {%- if !group.requires.is_empty() -%}
                    <dependencies>{% for earlier in group.requires %}<dependency group="{{ groups[*earlier].name }}"/>{% endfor %}</dependencies>
                {%- endif -%}
                </group>
            {%- endfor %}
            </groups>
            {%- endif %}
        </testset>
    </judging>
    <files>
        <resources>
        {%- for file in headers %}
            <file path="{{ file.path }}" type="{{ file.language }}"/>
        {%- endfor %}
        {%- for file in graders %}
            <file for-types="cpp.*" path="{{ file.path }}" type="{{ file.language }}"><stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>
        {%- endfor %}
        </resources>
    </files>
    <assets>
        <checker type="testlib">
            {{ source(checker) }}
            <copy path="{{ checker.path.trim_start_matches("files/") }}"/>
        </checker>
        {%- if let Some(file) = interactor %}
        <interactor>
            {{ source(file) }}
            {%- if let Some(runs) = runs %}
            <runs>{% for run in runs %}<run>{{ run }}</run>{% endfor %}</runs>
            {%- endif %}
        </interactor>
        {%- endif %}
        <validators>
        {%- for file in validators %}
            <validator>{{ source(file) }}</validator>
        {%- endfor %}
        </validators>
        <solutions>
        {%- for (tag, file) in solutions %}
            <solution tag="{{ tag }}">{{ source(file) }}</solution>
        {%- endfor %}
        </solutions>
    </assets>
</problem>
