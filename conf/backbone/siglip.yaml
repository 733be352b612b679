_target_: vsum.encoders.specs.Backbone
model: google/siglip-base-patch16-224
size: 224
