model: google/siglip-base-patch16-224
