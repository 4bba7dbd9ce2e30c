//! Numbers as people and spreadsheets write them.

/// The mark before the decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
    /// Either mark is a decimal mark: 27,3 and 25.461
    Both,
}

/// How a column's numbers are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// With this decimal mark.
    Decimal(Decimal),
    /// As times of day, which count in hours since midnight.
    TimeOfDay,
}

/// What a cell says about its column's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Whole,
    Point,
    Comma,
    /// Like `25.461`, which may be twenty-five thousand.
    PointOrGroups,
    /// Like `25,461`.
    CommaOrGroups,
}

const CURRENCIES: [&str; 12] = ["US$", "R$", "$", "€", "£", "¥", "₹", "₩", "₽", "₺", "USD", "EUR"];
const SPACES: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Whether a cell is a number under some decimal mark.
pub fn is_number(cell: &str) -> bool {
    form(cell).is_some()
}

/// `None` if the cell is no number under any decimal mark.
#[inline]
pub(crate) fn form(cell: &str) -> Option<Form> {
    let digits = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    let whole = digits.iter().take_while(|it| it.is_ascii_digit()).count();
    match &digits[whole..] {
        [] if whole > 0 => Some(Form::Whole),
        [b'.', decimals @ ..] if whole > 0 && decimals.iter().all(u8::is_ascii_digit) => {
            let grouped = decimals.len() == 3 && whole <= 3 && digits[0] != b'0';
            Some(if grouped { Form::PointOrGroups } else { Form::Point })
        }
        _ => match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
            (None, None) => None,
            (Some(_), None) => Some(Form::Point),
            (None, Some(_)) => Some(Form::Comma),
            _ if cell.contains('.') => Some(Form::PointOrGroups),
            _ if cell.contains(',') => Some(Form::CommaOrGroups),
            _ => Some(Form::Whole),
        },
    }
}

/// A cell's value, if it is a finite number. A percentage is a hundredth, as in a spreadsheet.
#[inline]
pub fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    let plain = if decimal == Decimal::Comma { None } else { fast_float2::parse::<f64, _>(cell).ok() };
    let value = plain.or_else(|| match decimal {
        Decimal::Point => parse_dressed(cell, '.', ','),
        Decimal::Comma => parse_dressed(cell, ',', '.'),
        Decimal::Both if cell.rfind(',') > cell.rfind('.') => parse_dressed(cell, ',', '.'),
        Decimal::Both => parse_dressed(cell, '.', ','),
    });
    value.filter(|value| value.is_finite())
}

fn parse_dressed(cell: &str, mark: char, group_mark: char) -> Option<f64> {
    if !cell.bytes().any(|it| it.is_ascii_digit()) {
        // East Asian keyboards type ASCII's full-width twins.
        let narrow = |it: char| char::from_u32(u32::from(it).checked_sub(0xFEE0)?).filter(char::is_ascii);
        let cell: String = cell.chars().map(narrow).collect::<Option<_>>().filter(|_| !cell.is_empty())?;
        return parse_dressed(&cell, mark, group_mark);
    }
    let mut rest = cell.strip_prefix('\'').unwrap_or(cell);
    let mut signs = Vec::new();
    let percent = rest.strip_suffix('%').inspect(|inner| rest = inner.trim_end()).is_some();
    // The sign may stand on either side of the currency.
    for _ in 0..2 {
        let bracketed = rest.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let negative = bracketed.or(rest.strip_prefix(['-', '−', '–'])).or(rest.strip_suffix('-'));
        if let Some(inner) = negative.or(rest.strip_prefix('+')) {
            rest = inner.trim();
            signs.push(negative.is_some());
        }
        let bare =
            CURRENCIES.iter().find_map(|symbol| rest.strip_prefix(symbol).or(rest.strip_suffix(symbol)));
        rest = bare.map_or(rest, str::trim);
    }
    // Volumes are written like 1.01M. Without decimals it could be a code, such as 2B.
    let abbreviated = [('K', 3), ('M', 6), ('B', 9)]
        .into_iter()
        .find_map(|(letter, power)| Some((rest.strip_suffix(letter)?, power)));
    let (rest, power) = abbreviated.filter(|_| rest.contains(mark)).unwrap_or((rest, 0));
    // Fortran writes D for E, always with a sign, which tells it from a code such as 3D4.
    let split =
        rest.split_once(['e', 'E']).or(rest.split_once(['d', 'D']).filter(|it| it.1.starts_with(['+', '-'])));
    let (mantissa, exponent) = split.unwrap_or((rest, "0"));
    let (whole, decimals) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
    let groups: Vec<&str> = whole.split(|it| it == group_mark || SPACES.contains(&it)).collect();
    let grouped_well = match &groups[..] {
        [first, middle @ .., last] => {
            let all_of = |size: usize| middle.iter().all(|group| group.len() == size);
            // India groups by two above the first thousand.
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && (all_of(3) || all_of(2))
        }
        _ => true,
    };
    let whole = groups.concat();
    let digits_only = whole.bytes().chain(decimals.bytes()).all(|it| it.is_ascii_digit());
    if !grouped_well || !digits_only || signs.len() > 1 {
        return None;
    }
    let exponent = i64::from(exponent.parse::<i32>().ok()?) + power - 2 * i64::from(percent);
    format!("{}{whole}.{decimals}e{exponent}", if signs == [true] { "-" } else { "" }).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dressed_numbers_have_their_plain_value() {
        let points =
            [("1,234.5", 1234.5), ("$-3.5", -3.5), ("-$3.5", -3.5), ("($1,000)", -1e3), ("−2", -2.0)];
        let more = [
            ("12.3%", 0.123),
            ("1.0D+03", 1e3),
            ("12,34,567", 1_234_567.0),
            ("1'000.5", 1000.5),
            ("5-", -5.0),
            ("1.01M", 1.01e6),
        ];
        for (cell, value) in points.into_iter().chain(more) {
            assert_eq!(parse(cell, Decimal::Point), Some(value), "{cell}");
        }
        for (cell, value) in
            [("1.234,5", 1234.5), ("1 234,5 €", 1234.5), ("25.461", 25461.0), ("1,5E-3", 0.0015)]
        {
            assert_eq!(parse(cell, Decimal::Comma), Some(value), "{cell}");
        }
    }

    #[test]
    fn near_numbers_are_not_numbers() {
        for cell in
            ["1..2", "1.2.3", "1 2", "--1", "inf", "1e999", "3D4", "12a", "2020-01", "e5", "1,2,3", "$"]
        {
            assert_eq!(form(cell), None, "{cell}");
        }
    }

    #[test]
    fn only_three_decimals_after_a_short_start_are_ambiguous() {
        let forms =
            ["25.461", "0.461", "1025.461", "25.46", "25,461", "0,461", "1,000,000", "1 000"].map(form);
        use Form::*;
        assert_eq!(forms, [PointOrGroups, Point, Point, Point, CommaOrGroups, Comma, Point, Whole].map(Some));
    }
}
