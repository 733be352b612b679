"""Pretrained image, text, speech and screen-text models: fetching, converting and running them."""
