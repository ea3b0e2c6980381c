//! Which of the processor's instructions the kernels use.

use std::{env, sync::LazyLock};

/// A way to multiply matrices. All give nearly the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelSet {
    /// dz's own kernels for AVX-512 with VNNI.
    Avx512,
    /// dz's own kernels for AVX2 with AVX-VNNI.
    AvxVnni,
    /// dz's own kernels for AVX2 alone.
    Avx2,
    /// Those of rten-gemm and tract, for any processor.
    General,
}

impl KernelSet {
    /// The sets that this processor can run, fastest first.
    pub fn supported() -> Vec<Self> {
        let all = [Self::Avx512, Self::AvxVnni, Self::Avx2, Self::General];
        all.into_iter().filter(|set| set.is_supported()).collect()
    }

    /// The set that `DZ_KERNELS` names, else the fastest. The error says which names would do.
    pub fn asked_for() -> Result<Self, String> {
        let supported = Self::supported();
        let name = env::var("DZ_KERNELS").unwrap_or_default();
        let is_named = |set: &&Self| name.is_empty() || set.name().eq_ignore_ascii_case(&name);
        supported.iter().find(is_named).copied().ok_or_else(|| {
            let names = Vec::from_iter(supported.iter().map(|set| set.name())).join(", ");
            format!("DZ_KERNELS is {name:?}, but this processor has only: {names}")
        })
    }

    /// The set of this process.
    pub fn in_use() -> Self {
        static SET: LazyLock<KernelSet> =
            LazyLock::new(|| KernelSet::asked_for().unwrap_or(KernelSet::General));
        *SET
    }

    /// Its name in `DZ_KERNELS`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::AvxVnni => "avx-vnni",
            Self::Avx2 => "avx2",
            Self::General => "general",
        }
    }

    pub(super) fn is_supported(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            return match self {
                Self::Avx512 => {
                    is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni")
                }
                Self::AvxVnni => is_x86_feature_detected!("avxvnni"),
                Self::Avx2 | Self::General => true,
            };
        }
        self == Self::General
    }
}
