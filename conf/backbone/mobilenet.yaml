_target_: vsum.encoders.specs.Backbone
model: timm/mobilenetv3_large_100.ra_in1k
size: 224
