#!/usr/bin/env bash
# Install the fonts and word lists that the shipped models were trained with.
# Needs apt-get, dpkg-deb (Debian 12) and npm, but not root: packages are unpacked, not installed.
set -euo pipefail

assets="${SCENETEXT_ASSETS:-$HOME/.cache/scenetext/assets}"
fonts=(aenigma allerta apropal averia-sans-gwf b612 bebas-neue beteckna breip cabinsketch comfortaa
  crosextra-carlito dancingscript dejavu-extra dosis dseg dustin engadget eurofurence f500
  freefont-ttf humor-sans inter jura kaushanscript league-spartan leckerli-one lemonada liberation2
  linex lobster manrope national-park ocr-b okolaks open-sans opendin oxygen paratype play quicksand
  roadgeek roboto-unhinted routed-gothic sora staypuft summersby texgyre tiresias tuffy ubuntu-title
  urw-base35 yanone-kaffeesatz)
# Screens, tills and typewriters.
fonts+=(3270 agave anonymous-pro courier-prime croscore firacode glasstty gnutypewriter hack
  jetbrains-mono league-mono monoid noto-mono ocr-a osifont terminus)
# Scripts other than Latin.
fonts+=(noto-core noto-cjk noto-cjk-extra wqy-microhei wqy-zenhei arphic-ukai arphic-uming
  lxgw-wenkai smiley-sans cwtex-yen ipaexfont-gothic ipaexfont-mincho mplus motoya-l-maruberi
  rocknroll reggae yusei-magic kouzan-mouhitsu nanum nanum-extra unfonts-core woowa-bm arabeyes
  farsiweb hosny-amiri kacst kacst-one sil-harmattan sil-lateef sil-scheherazade beng-extra
  lohit-beng-bengali deva-extra lohit-deva gargi nakula sahadeva samyak-deva sarai sil-annapurna
  aksharyogini2 yrsa-rasa bpg-georgian tlwg-garuda-ttf tlwg-kinnari-ttf tlwg-loma-ttf
  tlwg-umpush-ttf tlwg-waree-ttf)
# Brush, poster and shop-front lettering from Google Fonts, which Debian lacks.
display=(abril-fatface aguafina-script alex-brush allerta-stencil allura amatic-sc anton
  architects-daughter arizonia audiowide bad-script baloo-2 bangers barlow-condensed be-vietnam-pro
  berkshire-swash bevan big-shoulders-display black-han-sans black-ops-one bowlby-one-sc bungee
  bungee-inline calistoga carter-one caveat caveat-brush charm charmonman chewy chiron-goround-tc
  chonburi coiny contrail-one cookie courgette covered-by-your-grace damion dela-gothic-one do-hyeon
  doto euphoria-script faster-one federo fjalla-one fredoka fugaz-one graduate grand-hotel
  great-vibes grenze-gotisch gugi handlee indie-flower italianno itim kaisei-decol kalam kanit
  krona-one lalezar lemon lily-script-one limelight liu-jian-mao-cao londrina-outline
  londrina-shadow luckiest-guy ma-shan-zheng mali marcellus-sc marck-script merienda michroma
  mochiy-pop-one monoton mr-dafoe niconne norican oleo-script orbitron pacifico pangolin parisienne
  passion-one patrick-hand pattaya paytone-one permanent-marker petit-formal-script pinyon-script
  pirata-one playball potta-one prata racing-sans-one redressed righteous rochester rock-salt
  rouge-script rowdies russo-one rye sacramento saira-condensed saira-stencil-one sancreek satisfy
  seaweed-script sedgwick-ave share-tech-mono shrikhand sigmar-one six-caps song-myung special-elite
  sriracha style-script syncopate teko titan-one tourney ultra uncial-antiqua unifrakturcook
  unifrakturmaguntia vast-shadow vt323 yellowtail yeseva-one yuji-syuku zcool-kuaile
  zcool-qingke-huangyou zcool-xiaowei zen-maru-gothic zhi-mang-xing)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
apt-get download texlive-fonts-extra "${fonts[@]/#/fonts-}" scowl wdanish wfrench wngerman \
  wportuguese wspanish
for package in *.deb; do dpkg-deb --extract "$package" tree; done
apt-get download texlive-lang-chinese    # for its Fandol fonts alone
dpkg-deb --fsys-tarfile texlive-lang-chinese_*.deb | tar -x -C tree --wildcards '*/Fandol[FHKS]*.otf'
for family in "${display[@]}"; do
  mkdir "tree/$family"
  tar -xzf "$(npm pack --silent "@expo-google-fonts/$family")" -C "tree/$family" \
    --wildcards '*.ttf' --transform 's|.*/||'
done

mkdir -p "$assets/fonts" "$assets/words"
find tree -type f \( -iname '*.ttf' -o -iname '*.otf' -o -iname '*.ttc' \) | while read -r font; do
  folder="$assets/fonts/$(basename "$(dirname "$font")")"
  mkdir -p "$folder"
  cp "$font" "$folder"
done

# Every list is drawn from equally often, so the short lists of common words act as a frequency prior.
cd tree/usr/share/dict
for list in english-words.10 english-words.20 english-words.35; do
  grep -v "'" "scowl/$list" > "$assets/words/$list.txt"
done
grep -hv "'" scowl/english-upper.{10,35,40,50} scowl/english-proper-names.50 > "$assets/words/names.txt"
for list in danish french ngerman portuguese spanish; do
  LC_ALL=C grep -P '[\x80-\xff]' "$list" | awk 'NR % 8 == 0 && length < 14 && ++kept <= 12000'
done > "$assets/words/accented.txt"
echo "Fonts and word lists are in $assets"
