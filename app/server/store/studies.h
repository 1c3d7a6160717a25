#pragma once

#define STUDY_TABLES ""
