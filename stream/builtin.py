"""The watches that need no config file."""

from stream.watch import Watch

_RAILWAY_OFFICIAL = """
railminindia railwayseva railmadad ir_crb ir_enhm ir_edmechg ir_edchg rpf_india konkanrailway
irctcofficial irctc_ltd irctc_app ecateringirctc irctcnorthzone irctcsouthzone irctceastzone
irctcwestzone irctcsczone
central_railway westernrly swrrly gmsrailway railwaynorthern scrailwayindia easternrailway railnf
wc_railway ecrlyhjp eastcoastrail nwrailways serailwaykol secrail nerailwaygkp cproncr
gm_nrly gm_crly gm_nfr gm_ecrly gmwcrailway gmwrly gmswr gmner_gkp gmnwrailway gmncr1 gmsecr
drm_agra drm_apdj drm_asn drm_bvp drm_dli drm_drmizn drm_kir drm_lko drm_lmg_nfr drm_moradabad
drm_raipur drm_rny drm_tsk drm_umb drmadiwr drmajmer drmbct drmbhopal drmbikaner drmbilaspur
drmbrcwr drmbsbner drmchennai drmckp drmcrngp drmdelhi drmdhnecr drmdnr drmfzr drmhowrah drmhyb
drmjabalpur drmjaipur drmjhansi drmjodhpurnwr drmkgp drmkhurdaroad drmkota drmljn drmlko25
drmmadurai drmmalda drmmumbaicr drmmys drmncrald drmned drmnfr_lmg drmngpsecr drmpune drmrnc
drmsambalpur drmsbc drmsdah drmsecunderabad drmsee1 drmubl drmumb drmvijayawada drmwat_ecor
errpf nrrpf rpfcr rpfnr_ rpfnwr rpfnwrbkn rpfnwrjp rpfnwrju rpfscr rpfscrhyb rpfsecrhq rpfsrly
rpfswr rpfswrsbc rpfwr1
"""

_WATCHES = (
    Watch(
        name="railway",
        hashtags=("IndianRailways", "IndianRailway", "RailMadad", "IRCTC", "भारतीयरेल"),
        accounts=("RailMinIndia", "RailwaySeva", "IRCTCofficial"),
        phrases=("indian railways", "भारतीय रेल"),
        official=tuple(_RAILWAY_OFFICIAL.split()),
        timezone="Asia/Kolkata",
        topics="railway",
        languages=("en", "hi", "hi-Latn", "mr"),
    ),
    Watch(
        name="services",
        hashtags=("TANESCO", "DAWASA", "RUWASA", "TANROADS", "TARURA", "HESLB", "Mwendokasi"),
        accounts=("tanescoyetutz", "dawasatz", "wizara_afyatz"),
        phrases=(
            *("tanesco", "dawasa", "ruwasa", "tanroads", "tarura", "heslb", "mwendokasi"),
            *("mgao wa maji", "mgao wa umeme", "hakuna maji", "hakuna umeme", "umeme umekatika"),
        ),
        official=("tanescoyetutz", "dawasatz", "wizara_afyatz"),
        timezone="Africa/Dar_es_Salaam",
        topics="services",
        languages=("sw", "en"),
    ),
    Watch(name="general"),
)
BUILT_IN = {watch.name: watch for watch in _WATCHES}
