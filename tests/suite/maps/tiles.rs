//! Hex maps from Tiled and Text Mapper.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use warcouncil::internals::engine::map::{Aids, Map, Terrain, Trait, tiles};

use super::files::id;

const TILES: [u32; 6] = [1, 2, 3, 1, 0x8000_0002, 0];
const TILESET: &str = r#"<tileset firstgid="1"><tile id="0" type="grass"/><tile id="1"><image source="art/hexForest_02.png"/>
    </tile></tileset>"#;
pub const TEXT_MAPPER: &str = "# The vale\n0101 light-green trees\n0102 grey mountains fir \"Old Top\"\n0201 town\n\
    0202 water\n0301 zigzag\n0101-0202 river\ninclude gnomeyland.txt";

fn tmx(stagger: &str, data: &str) -> String {
    format!(r#"<map orientation="hexagonal" tilewidth="32" {stagger}>{TILESET}<layer width="3">{data}</layer></map>"#)
}

pub fn csv(stagger: &str) -> String {
    tmx(stagger, "<data encoding=\"csv\">\n1,2,3,\n1,2147483650,0\n</data>")
}

fn read(text: &str, answers: &[(&str, &str)]) -> Result<Map, String> {
    assert!(tiles::is_tiles(text), "{text}");
    let answers = answers.iter().map(|&(about, answer)| (about.into(), answer.into())).collect();
    tiles::read(text, &Aids { answers, ..Aids::default() }).map_err(|faults| faults[0].to_string())
}

fn open(map: &Map) -> Vec<String> {
    map.source.as_ref().unwrap().open().map(|it| format!("{} ({})", it.about, it.hint)).collect()
}

#[test]
fn tiles_are_guessed_from_their_names_and_the_rest_are_asked() {
    let text = csv(r#"staggeraxis="x" staggerindex="odd""#);
    let map = read(&text, &[]).unwrap();
    assert_eq!(open(&map), ["tile 3 (as at C1)"]);
    assert_eq!(
        ["A1", "B1", "B2"].map(|at| map[id(&map, at)].terrain),
        [Terrain::Lowland, Terrain::Woods, Terrain::Woods]
    );
    let map = read(&text, &[("Tile 3", "hills, city")]).unwrap();
    let at = &map[id(&map, "C1")];
    assert!(open(&map).is_empty() && at.terrain == Terrain::Hills && at.has(Trait::City));
    assert_eq!(read(&text, &[("tile 3", "outside")]).unwrap().territories.len(), 4);
    assert!(read(&text, &[("tile 3", "lava")]).unwrap_err().contains("`tile 3` cannot mean `lava`"));
}

#[test]
fn every_way_that_tiled_saves_a_layer_gives_one_map() {
    let stagger = r#"staggeraxis="x" staggerindex="odd""#;
    let (clean, bytes) = (read(&csv(stagger), &[]).unwrap(), TILES.map(u32::to_le_bytes).concat());
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(&bytes).unwrap();
    let zlib = BASE64_STANDARD.encode(zlib.finish().unwrap());
    let json = |layer: String| {
        let set = r#"{"firstgid":1,"tiles":[{"id":0,"class":"Grass"},{"id":1,"properties":[{"name":"terrain","value":"woods"}]}]}"#;
        let head = r#""orientation":"hexagonal","tilewidth":32,"staggeraxis":"x","staggerindex":"odd""#;
        format!("{{{head},\"tilesets\":[{set}],\"layers\":[{layer}]}}")
    };
    for text in [
        tmx(stagger, &format!("<data encoding='base64'>\n  {}\n</data>", BASE64_STANDARD.encode(&bytes))),
        tmx(stagger, &format!("<data encoding='base64' compression='zlib'>{zlib}</data>")),
        tmx(stagger, &format!("<data>{}</data>", TILES.map(|gid| format!("<tile gid='{gid}'/>")).concat())),
        tmx(
            stagger,
            "<data encoding='csv'><chunk x='0' y='0' width='3'>1,2,3</chunk><chunk y='1' width='2'>1,2</chunk></data>",
        ),
        json(format!("{{\"width\":3,\"data\":{TILES:?}}}")),
        json(format!("{{\"layers\":[{{\"width\":3,\"compression\":\"zlib\",\"data\":\"{zlib}\"}}]}}")),
    ] {
        assert_eq!(read(&text, &[]).unwrap().territories, clean.territories, "{text}");
    }
}

#[test]
fn each_stagger_keeps_tileds_neighbours() {
    // Only the third tile is hills. In Tiled it is at the top right, and touches the tiles that are counted here.
    for (axis, index, neighbours) in [("x", "odd", 1), ("x", "even", 2), ("y", "odd", 2), ("y", "even", 1)] {
        let map = read(&csv(&format!("staggeraxis='{axis}' staggerindex='{index}'")), &[("tile 3", "hills")]).unwrap();
        let hills = map.territories.iter().find(|at| at.terrain == Terrain::Hills).unwrap();
        assert_eq!(hills.borders.len(), neighbours, "{axis}, {index}");
    }
}

#[test]
fn text_mapper_keeps_its_coordinates_labels_and_meanings() {
    let map = read(TEXT_MAPPER, &[]).unwrap();
    let [top, town, water] = ["A2", "B1", "B2"].map(|at| &map[id(&map, at)]);
    assert_eq!((top.terrain, top.forest, top.notes.as_str()), (Terrain::Hills, true, "Old Top"));
    assert!(town.has(Trait::Settlement) && town.borders.len() == 4 && water.terrain == Terrain::Sea);
    assert_eq!(open(&map), ["zigzag (as at C1)"]);
    assert_eq!(map.source.unwrap().remarks, ["Its rivers, roads and other lines (1) are left out."]);
}

#[test]
fn what_cannot_be_read_is_named_with_its_remedy() {
    for (text, said) in [
        (csv("").replace("hexagonal", "orthogonal"), "not hexagonal; export it as a picture"),
        (tmx("", "<data encoding='base64' compression='zstd'>AAAA</data>"), "Tile Layer Format to CSV"),
        (tmx("", "<data encoding='csv'>1,2</data>"), "do not fill its rows"),
        (tmx("", "<data encoding='csv'><chunk x='99999' width='1'>1</chunk></data>"), "limit of 200 hexes"),
        (csv("").replace("</map>", ""), "save it again from Tiled"),
        (TEXT_MAPPER.replace("0201", "021"), "line 4: `021` is no hex"),
    ] {
        assert!(read(&text, &[]).is_err_and(|fault| fault.contains(said)), "{said}: {:?}", read(&text, &[]).err());
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None,
        ..Config::default() })]

    #[test]
    fn a_mangled_file_is_refused_or_has_mutual_borders(at in 0..400usize, length in 0..6usize, scrap in 0..9usize) {
        let scrap = ["", "\"", "-", "\n", "é", "4294967295", "-2147483648", ".", "<"][scrap];
        for clean in [csv("staggeraxis='y'"), TEXT_MAPPER.into()] {
            let mut text = Vec::from_iter(clean.chars());
            let at = at % text.len();
            text.splice(at..(at + length).min(text.len()), scrap.chars());
            if let Ok(map) = tiles::read(&String::from_iter(text), &Aids::default()) {
                prop_assert!(map.ids().all(|at| map.neighbours(at).all(|to| map.border(to, at).is_some())));
            }
        }
    }
}
