/* What Manager.Rate does. The interface XML has the keys of its request and of its answer. */
#pragma once

#include "store/store.h"

/* A floating a{sv}. It reads much and computes long, so it is not for the main thread. */
GVariant *oxo_rating_list(OxoStore *reader, GVariant *request, GError **error);
