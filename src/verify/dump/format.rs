//! The words of each kind of camera file, so that a diagnosis can say what to change in the user's own.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CameraFormat {
    /// A view matrix and a projection, in a file or in a program.
    Matrices,
    Open3d,
    KAndPose,
    KAndExtrinsic,
    Transforms,
    Bop,
    Colmap,
}

pub(in crate::verify) struct Words {
    /// What places the camera.
    pub placement: &'static str,
    /// Whether that takes the camera to the world.
    pub is_pose: bool,
    /// What holds the lens, and its parts.
    pub lens: &'static str,
    pub focal_lengths: &'static str,
    pub principal_point: &'static str,
    /// What the principal point calls the centre of the first pixel.
    pub first_centre: f64,
    /// The order in which the numbers of a matrix are expected.
    pub order: &'static str,
    /// Where the coefficients of a distortion go.
    pub distortion: &'static str,
}

const BY_COLUMNS: &str = "column after column";
const BY_ROWS: &str = "row after row";
const OWN_DISTORTION: &str = r#"add "distortion": [k1, k2] to the camera file"#;

impl CameraFormat {
    pub(in crate::verify) fn words(self) -> Words {
        let k = Words {
            placement: r#""extrinsic""#,
            is_pose: false,
            lens: r#""K""#,
            focal_lengths: r#"fx and fy of "K""#,
            principal_point: r#"cx and cy of "K""#,
            first_centre: 0.0,
            order: BY_ROWS,
            distortion: OWN_DISTORTION,
        };
        match self {
            Self::KAndExtrinsic => k,
            Self::KAndPose => Words { placement: r#""pose""#, is_pose: true, ..k },
            Self::Matrices => Words {
                placement: "the view matrix",
                lens: "the projection matrix",
                focal_lengths: "the projection's focal lengths",
                principal_point: "the projection's centre",
                first_centre: 0.5,
                order: BY_COLUMNS,
                ..k
            },
            Self::Open3d => Words {
                lens: r#""intrinsic_matrix""#,
                focal_lengths: r#"fx and fy of "intrinsic_matrix""#,
                principal_point: r#"cx and cy of "intrinsic_matrix""#,
                order: BY_COLUMNS,
                ..k
            },
            Self::Transforms => Words {
                placement: r#""transform_matrix""#,
                is_pose: true,
                lens: "the lens",
                focal_lengths: r#""fl_x" and "fl_y""#,
                principal_point: r#""cx" and "cy""#,
                first_centre: 0.5,
                distortion: r#"set "k1" and "k2" in the camera file"#,
                ..k
            },
            Self::Bop => Words {
                placement: r#""cam_R_w2c" with "cam_t_w2c""#,
                lens: r#""cam_K""#,
                focal_lengths: r#"fx and fy of "cam_K""#,
                principal_point: r#"cx and cy of "cam_K""#,
                distortion: "undistort the image, or check it with the camera that --fit writes",
                ..k
            },
            Self::Colmap => Words {
                placement: "the pose in images.txt",
                lens: "the camera in cameras.txt",
                focal_lengths: "the focal lengths in cameras.txt",
                principal_point: "cx and cy in cameras.txt",
                first_centre: 0.5,
                distortion: "give them to a RADIAL or OPENCV camera in cameras.txt",
                ..k
            },
        }
    }
}
