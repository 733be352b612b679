"""From HDR to the standard range, with lookup tables.

FFmpeg's scaler can do this too, but takes seconds to start, and either clips a bright sky or tints it.
"""

PQ, HLG = 16, 18
# FFmpeg expressions for the light of a signal from 0 to 1, which is in `ld(0)` (ITU-R BT.2100).
NITS = {
    PQ: "10000*(max(ld(0)^0.0126833-0.8359375,0)/(18.8515625-18.6875*ld(0)^0.0126833))^6.277395",
    HLG: "1000*if(lte(ld(0),0.5),ld(0)^2/3,(exp((ld(0)-0.55991073)/0.17883277)+0.28466892)/12)^1.2",
}
WHITE, PEAK = 203, 1000
BT2020_TO_BT709 = (
    "rr=1.6605:rg=-0.5876:rb=-0.0728:gr=-0.1246:gg=1.1329:gb=-0.0083:br=-0.0182:bg=-0.1006:bb=1.1187"
)


def tone_map(transfer: int) -> list[tuple[str, str]]:
    """Filters that keep mid-grey where it is, and roll the highlights off up to `PEAK` nits."""
    light = f"st(0,val/maxval);st(1,{NITS[transfer]}/{WHITE})"
    reinhard = f"ld(1)*(1+ld(1)/{(PEAK / WHITE) ** 2})/(1+ld(1))"
    return [
        ("format", "rgb48le"),
        _lookup(f"{light};maxval*min({reinhard},1)"),
        ("colorchannelmixer", BT2020_TO_BT709),
        _lookup("maxval*(val/maxval)^(1/2.4)"),
        ("setparams", "color_primaries=bt709:color_trc=bt709"),
    ]


def _lookup(expression: str) -> tuple[str, str]:
    return "lutrgb", ":".join(f"{channel}={expression}" for channel in "rgb")
