// All thirteen protocols.
#pragma once

#include "asn1_uper_cam.hpp"
#include "ble_heart_rate.hpp"
#include "ble_indoor_bike.hpp"
#include "minecraft_player_info.hpp"
#include "mp4_trun.hpp"
#include "mqtt_connect.hpp"
#include "quake2_entity.hpp"
#include "quake2_usercmd.hpp"
#include "radiotap.hpp"
#include "rtp.hpp"
#include "telegram_fwd_header.hpp"
#include "truetype_composite.hpp"
#include "websocket_header.hpp"
