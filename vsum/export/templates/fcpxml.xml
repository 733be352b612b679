{% set video, facts = list.video, list.facts %}
{% set counting = "DF" if list.drops else "NDF" %}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE fcpxml>
<fcpxml version="1.9">
  <resources>
    <format id="r1" frameDuration="{{ list.seconds(1) }}" width="{{ video.width or 1920 }}" height="{{ video.height or 1080 }}"/>
    <asset id="r2" name="{{ name }}" start="{{ list.seconds(list.origin) }}" duration="{{ list.seconds(list.frames) }}"
      {%- if video.width %} hasVideo="1" format="r1"{% endif %}
      {%- if video.has_audio %} hasAudio="1" audioSources="1" audioChannels="{{ facts.channels }}" audioRate="{{ facts.sample_rate }}"{% endif %}>
      <media-rep kind="original-media" src="{{ list.path.as_uri() }}"/>
    </asset>
  </resources>
  <library>
    <event name="vsum">
      <project name="{{ list.name }}">
        <sequence format="r1" duration="{{ list.seconds(list.length) }}" tcStart="0s" tcFormat="{{ counting }}">
          <spine>
            {% for event in list.events %}
            <asset-clip ref="r2" name="{{ event.name }}" offset="{{ list.seconds(event.record) }}" start="{{ list.seconds(list.origin + event.source) }}" duration="{{ list.seconds(event.length) }}" tcFormat="{{ counting }}"/>
            {% endfor %}
          </spine>
        </sequence>
      </project>
    </event>
  </library>
</fcpxml>
