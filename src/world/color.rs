//! Colours as files write them, and those that objects get by default. All are in sRGB.

const PALETTE: [[u8; 3]; 7] =
    [[76, 139, 245], [222, 84, 104], [64, 178, 138], [150, 116, 224], [226, 206, 150], [128, 186, 84], [222, 132, 188]];

/// A colour that differs from those of the neighbouring numbers.
pub(super) fn palette_color(number: usize) -> [u8; 3] {
    PALETTE[number % PALETTE.len()]
}

/// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`.
pub(crate) fn parse_color(text: &str) -> Option<[u8; 4]> {
    let mut digits = Vec::new();
    for character in text.strip_prefix('#')?.chars() {
        digits.push(character.to_digit(16)? as u8);
    }
    let byte = |high: u8, low: u8| high * 16 + low;
    match digits[..] {
        [r, g, b] => Some([byte(r, r), byte(g, g), byte(b, b), u8::MAX]),
        [r1, r2, g1, g2, b1, b2] => Some([byte(r1, r2), byte(g1, g2), byte(b1, b2), u8::MAX]),
        [r1, r2, g1, g2, b1, b2, a1, a2] => Some([byte(r1, r2), byte(g1, g2), byte(b1, b2), byte(a1, a2)]),
        _ => None,
    }
}

pub(crate) fn format_color(channels: &[u8]) -> String {
    let digits = String::from_iter(channels.iter().map(|channel| format!("{channel:02x}")));
    format!("#{digits}")
}
