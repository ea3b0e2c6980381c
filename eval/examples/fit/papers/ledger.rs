//! The sums of one paper, which add up in the order in which they are printed. All are in hundredths.

use fastrand::Rng;

pub(super) struct Ledger {
    pub(super) sum: i64,
    /// The tax that has been printed.
    pub(super) tax: Option<i64>,
    /// The tax rate, in percent.
    pub(super) rate: i64,
    /// The smallest amount that is printed, and the usual size of a price.
    coin: i64,
    scale: i64,
    /// The quantity and unit price of the item in hand.
    item: Option<(i64, i64)>,
    cash: i64,
    part: i64,
}

impl Ledger {
    pub(super) fn new(rate: i64, coin: i64, scale: i64) -> Self {
        Self {
            sum: 0,
            tax: None,
            rate,
            coin,
            scale,
            item: None,
            cash: 0,
            part: 0,
        }
    }

    pub(super) fn quantity(&mut self, rng: &mut Rng) -> i64 {
        self.item(rng).0
    }

    /// The amount called `name`. Those that change the sum do so now.
    pub(super) fn amount(&mut self, name: &str, rng: &mut Rng) -> Option<i64> {
        let (sum, rate) = (self.sum, self.rate);
        Some(match name {
            "unit" => self.item(rng).1,
            "line" => {
                let (quantity, unit) = self.item(rng);
                self.item = None;
                self.add(quantity * unit)
            }
            "sum" => sum,
            "tax" => self.add_tax(self.share(sum, rate, 100)),
            "half-tax" => self.add_tax(self.tax.unwrap_or(self.share(sum, rate, 200))),
            "tax-within" => *self.tax.get_or_insert(self.share(sum, rate, 100 + rate)),
            "net" => sum - self.tax.unwrap_or(self.share(sum, rate, 100 + rate)),
            "fee" => self.add(self.share(sum, rng.i64(3..20), 100)),
            "off" => -self.add(-self.share(sum, rng.i64(5..30), 100)),
            "rounding" => self.add((sum + 2 * self.coin) / (5 * self.coin) * 5 * self.coin - sum),
            "cash" => {
                let note = self.coin * [500, 1_000, 5_000][rng.usize(..3)];
                self.cash = if rng.u8(..8) == 0 {
                    sum
                } else {
                    (sum / note + 1) * note
                };
                self.cash
            }
            "change" => self.cash - sum,
            "part" => {
                self.part = self.share(sum, rng.i64(10..70), 100);
                self.part
            }
            "rest" => sum - self.part,
            "more" => self.share(sum, rng.i64(103..125), 100),
            "converted" => self.share(sum, 92, 100),
            "some" => self.price(rng) * rng.i64(1..6),
            "zero" => 0,
            _ => return None,
        })
    }

    fn item(&mut self, rng: &mut Rng) -> (i64, i64) {
        let item = self
            .item
            .unwrap_or(([1, 1, 1, 2, 3, 10][rng.usize(..6)], self.price(rng)));
        *self.item.insert(item)
    }

    fn price(&self, rng: &mut Rng) -> i64 {
        let step = [1, 10, 50, 100][rng.usize(..4)];
        (rng.i64(self.scale / 8..self.scale) / step + 1) * step * self.coin
    }

    fn add(&mut self, amount: i64) -> i64 {
        self.sum += amount;
        amount
    }

    fn add_tax(&mut self, tax: i64) -> i64 {
        *self.tax.get_or_insert(0) += tax;
        self.add(tax)
    }

    /// `parts` out of `whole` of `amount`, to the nearest coin.
    fn share(&self, amount: i64, parts: i64, whole: i64) -> i64 {
        (amount / self.coin * parts + whole / 2) / whole * self.coin
    }
}
