from ..mixed import MixedNB


class CalibratedNB(MixedNB):
    pass
