{% set video, facts = list.video, list.facts %}
{% set tracks = (["video"] if video.width else []) + ["audio"] * ([facts.channels, 2] | min) %}
{% macro rate() %}<rate><timebase>{{ list.rate | float | round | int }}</timebase><ntsc>{{ "TRUE" if list.rate.denominator > 1 else "FALSE" }}</ntsc></rate>{% endmacro %}
{% macro timecode(frame) %}<timecode>{{ rate() }}<string>{{ list.timecode(frame) }}</string><frame>{{ frame }}</frame><displayformat>{{ "DF" if list.drops else "NDF" }}</displayformat></timecode>{% endmacro %}
{% macro picture() %}<samplecharacteristics>{{ rate() }}<width>{{ video.width or 1920 }}</width><height>{{ video.height or 1080 }}</height><pixelaspectratio>square</pixelaspectratio><fielddominance>none</fielddominance></samplecharacteristics>{% endmacro %}
{% macro sound() %}<samplecharacteristics><depth>16</depth><samplerate>{{ facts.sample_rate }}</samplerate></samplecharacteristics>{% endmacro %}
{% macro among_its_kind(place) %}{{ tracks[:place + 1].count(tracks[place]) }}{% endmacro %}
{% macro track(place) %}
        <track>
          {% for event in list.events %}
          {% set number = loop.index %}
          <clipitem id="clip-{{ place }}-{{ number }}">
            <name>{{ event.name }}</name><duration>{{ list.frames }}</duration>{{ rate() }}
            <start>{{ event.record }}</start><end>{{ event.record + event.length }}</end><in>{{ event.source }}</in><out>{{ event.source + event.length }}</out>
            {% if place == 0 and loop.first %}
            <file id="file-1">
              <name>{{ name }}</name><pathurl>{{ list.path.as_uri() }}</pathurl>{{ rate() }}<duration>{{ list.frames }}</duration>
              {{ timecode(list.origin) }}
              <media>
                {% if video.width %}<video>{{ picture() }}</video>{% endif %}
                {% if video.has_audio %}<audio>{{ sound() }}<channelcount>{{ facts.channels }}</channelcount></audio>{% endif %}
              </media>
            </file>
            {% else %}
            <file id="file-1"/>
            {% endif %}
            <sourcetrack><mediatype>{{ tracks[place] }}</mediatype><trackindex>{{ among_its_kind(place) }}</trackindex></sourcetrack>
            {% for kind in tracks if tracks | length > 1 %}
            <link><linkclipref>clip-{{ loop.index0 }}-{{ number }}</linkclipref><mediatype>{{ kind }}</mediatype><trackindex>{{ among_its_kind(loop.index0) }}</trackindex><clipindex>{{ number }}</clipindex></link>
            {% endfor %}
          </clipitem>
          {% endfor %}
        </track>
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xmeml>
<xmeml version="4">
  <sequence id="sequence-1">
    <name>{{ list.name }}</name><duration>{{ list.length }}</duration>{{ rate() }}
    {{ timecode(0) }}
    <media>
      <video>
        <format>{{ picture() }}</format>
{% if video.width %}{{ track(0) }}{% endif %}
      </video>
      {% if video.has_audio %}
      <audio>
        <format>{{ sound() }}</format>
{% for kind in tracks %}{% if kind == "audio" %}{{ track(loop.index0) }}{% endif %}{% endfor %}
      </audio>
      {% endif %}
    </media>
  </sequence>
</xmeml>
