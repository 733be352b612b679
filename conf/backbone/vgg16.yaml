_target_: vsum.encoders.specs.Backbone
model: timm/vgg16.tv_in1k
size: 224
