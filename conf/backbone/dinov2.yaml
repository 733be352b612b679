_target_: vsum.encoders.specs.Backbone
model: facebook/dinov2-small
size: 224
