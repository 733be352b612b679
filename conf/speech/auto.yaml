_target_: vsum.encoders.whisper.Speech
model: null # tiny, base, small, or any Whisper; by default base for English and small for the rest
language: null # such as fr; by default the one that is heard
